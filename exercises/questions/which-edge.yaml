format: 1
title: Which edge does a weight belong to?
feedback: solution
questions:
  - id: q1
    kind: custom
    conventions: {weight_layout: out_by_in}
    prompt: >-
      The second layer of this network computes $z = W h + b$ from the activations $h$ of the first.
      Units, rows and columns are numbered from 1. Look at the entry of $W$ in row ${{j}}$ and
      column ${{k}}$.
    show: {network: [2, 5, 4]}
    given:
      j: {between: [1, 4]}
      k: {between: [1, 4]}
    require: j != k
    steps:
      sender:
        rule: k
        type: count
        label: Which hidden unit does its edge leave?
        mistakes: {transposed: j}
        explanation: In $W h$, each column of $W$ multiplies one entry of $h$, so the column is the sender.
      receiver:
        rule: j
        type: count
        label: Which output unit does its edge enter?
        mistakes: {transposed: k}
        explanation: Each row of $W$ makes one entry of $z$, so the row is the receiver.
