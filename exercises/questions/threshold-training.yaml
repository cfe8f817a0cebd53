format: 1
title: Why gradient descent cannot train threshold units
feedback: solution
questions:
  - id: q1
    kind: choice
    prompt: >-
      The hidden units of a network are threshold units. Gradient descent never changes their incoming
      weights. Why?
    options:
      - text: The activation has a slope of 0 wherever it has a slope.
        right: true
        feedback: That slope is a factor in the gradient of every incoming weight.
      - text: The activation is linear, so the layers collapse into one.
        feedback: A threshold is not linear. With weights set by hand, such a network computes XOR.
      - text: The activation is never negative, so the updates cancel.
        feedback: The sigmoid and ReLU are never negative either, and both can be trained.
      - text: The activation has no derivative at one value of its input.
        feedback: That is true of ReLU too, which trains well. Look at all the other inputs.
