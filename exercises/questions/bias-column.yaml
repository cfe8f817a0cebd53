format: 1
title: Why the bias column is dropped on the way back
feedback: solution
questions:
  - id: q1
    kind: choice
    prompt: >-
      A layer computes $z = W a$, where $a$ is the previous layer's activations with a 1 put in front, so
      the first column of $W$ holds the biases. To send the gradient back to the previous layer's units,
      that column is left out. Why?
    options:
      - text: It multiplies a constant, which no earlier weight can affect.
        right: true
        feedback: No unit produces the 1, so its gradient has nowhere to go.
      - text: It holds the biases, which gradient descent does not update.
        feedback: Biases are learned. This column has a gradient of its own, like the others.
      - text: It has a gradient of zero, so leaving it out changes nothing.
        feedback: The gradient of this column is $\partial L / \partial z$, which is seldom zero.
      - text: It would be counted twice, as the previous layer has biases too.
        feedback: Each layer's biases are separate parameters, and each is used once.
