format: jb-book
root: book/index
chapters:
  - file: book/first-chapter
