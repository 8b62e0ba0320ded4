name: 书里有错 · An error in the text
description: 数字、公式、图或措辞有问题 · A wrong number, formula, figure or wording
body:
  - type: input
    id: page
    attributes:
      label: 页面地址 · The page's address
    validations:
      required: true
  - type: dropdown
    id: language
    attributes:
      label: 语言 · Language
      options: [中文, English, 两种都有 · Both]
  - type: textarea
    id: problem
    attributes:
      label: 原文是什么，错在哪里 · What it says, and what is wrong
    validations:
      required: true
  - type: textarea
    id: correction
    attributes:
      label: 建议怎么改 · What it should say
