format: 1
title: Training from all-zero weights
feedback: solution
questions:
  - id: q1
    kind: choice
    prompt: >-
      A binary classifier has one hidden layer of five sigmoid units, and a sigmoid output. Every weight
      and bias starts at 0, and it is trained by gradient descent on cross-entropy, with no dropout.
      Which statements are true?
    options:
      - text: The five hidden units stay copies of one another throughout.
        right: true
        feedback: Units with equal weights in and out get equal gradients, so they stay equal.
      - text: The first step leaves the hidden layer's weights at zero.
        right: true
        feedback: Their gradient comes back through the output weights, which are still 0.
      - text: No weight can ever move, since every gradient is zero.
        feedback: Each hidden unit outputs 0.5, so the output weights can have a gradient at once.
      - text: Shuffling the examples is enough to make the hidden units differ.
        feedback: In any order, all five units see the same example at each step.
      - text: The hidden units differ once the output weights are non-zero.
        feedback: The five output weights move together, so they send back equal gradients.
