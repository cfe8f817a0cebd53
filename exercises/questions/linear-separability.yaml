format: 1
title: Which functions can one threshold unit compute?
feedback: solution
questions:
  - id: q1
    kind: choice
    prompt: >-
      The inputs $x_1$ and $x_2$ are each 0 or 1. Which of these functions can a single threshold unit,
      with a bias, compute?
    several: true
    one_of:
      - options:
          - {text: 1 when both inputs are 1, right: true, feedback: 'A line cuts off the corner $(1, 1)$.'}
          - {text: 1 when $x_1 > x_2$, right: true, feedback: 'A line cuts off the corner $(1, 0)$.'}
          - text: 1 when the inputs differ
            feedback: Each class is a diagonal of the square. The diagonals cross, so no line parts them.
          - &xnor
            text: 1 when the inputs agree
            feedback: This is XOR with its classes swapped, and a line would part both or neither.
          - {text: 1 when some input is 1, right: true, feedback: 'A line cuts off the corner $(0, 0)$.'}
      - options:
          - {text: 1 when both inputs are 0, right: true, feedback: 'A line cuts off the corner $(0, 0)$.'}
          - {text: 1 when $x_1 \ge x_2$, right: true, feedback: 'A line cuts off the corner $(0, 1)$.'}
          - text: 1 when $x_1 + x_2 = 1$
            feedback: This is XOR. Its classes are the diagonals of the square, which cross.
          - *xnor
