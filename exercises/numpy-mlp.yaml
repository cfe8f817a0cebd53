format: 1
title: An MLP in NumPy
feedback: hint
questions:
  - {id: q1, kind: code, task: sigmoid}
  - {id: q2, kind: code, task: softmax}
  - {id: q3, kind: code, task: forward, hidden: sigmoid, output: softmax, points: 2}
  - {id: q4, kind: code, task: backward, hidden: sigmoid, output: softmax, points: 4}
