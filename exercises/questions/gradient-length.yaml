format: 1
title: The length of a network's gradient vector
feedback: solution
questions:
  - id: q1
    kind: shapes
    prompt: >-
      The gradient of the loss with respect to all of this network's weights and biases is written as
      one long vector. Find its length, by counting the parameters.
    sizes: [{between: [2, 3]}, {between: [4, 5]}, {between: [2, 3]}, 1]
    ask: [parameters]
