format: 1
title: The one-hot target of a digit
feedback: solution
questions:
  - id: q1
    kind: custom
    prompt: >-
      A classifier has an output for each of the digits 0 to 9, in that order. A training image shows
      the digit ${{d}}$.
    given:
      d: {one_of: [1, 2, 3, 4, 6, 7, 8, 9]}
    steps:
      t:
        rule: onehot(d + 1, 10)
        label: Its one-hot target $t$
        mistakes:
          zero-class-skipped:
            rule: onehot(d, 10)
            hint: The 1 is one place too early. The first entry belongs to the digit 0.
        explanation: The digit 0 takes the first entry, so the digit $d$ takes entry $d + 1$.
