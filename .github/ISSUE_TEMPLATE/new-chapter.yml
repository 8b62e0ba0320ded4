name: 提议新章节 · A new chapter
description: 动笔之前先商量范围 · Agree on the scope before writing
body:
  - type: input
    id: question
    attributes:
      label: 这一章回答什么问题 · The question that it answers
    validations:
      required: true
  - type: textarea
    id: outline
    attributes:
      label: 提纲，以及读者需要先会什么 · An outline, and what readers must know first
    validations:
      required: true
  - type: textarea
    id: data
    attributes:
      label: 例子和数据的来源 · The example, and where its data come from
  - type: checkboxes
    id: languages
    attributes:
      label: 我可以写 · I can write
      options:
        - label: 中文
        - label: English
