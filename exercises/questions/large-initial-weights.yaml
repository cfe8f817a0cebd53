format: 1
title: tanh units with very large initial weights
feedback: solution
questions:
  - id: q1
    kind: choice
    prompt: >-
      The inputs of a network are standardised, and its hidden layer uses tanh. That layer's weights are
      drawn from a normal distribution with a standard deviation of 500. What happens early in training?
    options:
      - text: The layer learns slowly, as most of its units are where tanh is flat.
        right: true
        feedback: Large weights give a large $|z|$, where the slope $1 - \tanh^2 z$ is nearly 0.
      - text: The layer learns quickly, as large weights give it large gradients.
        feedback: The gradient of each weight has the slope of tanh as a factor. What is that at a large $|z|$?
      - text: The layer's outputs overflow, as they grow along with the weights.
        feedback: tanh stays between $-1$ and 1, whatever its input.
      - text: The layer's units stay equal, as nothing breaks their symmetry.
        feedback: The weights are random, so the units differ from the start.
