format: 1
title: Parameters and hyperparameters
feedback: solution
questions:
  - id: q1
    kind: choice
    prompt: An MLP is trained by plain mini-batch gradient descent. Which of these are hyperparameters?
    options:
      - {text: The size of a mini-batch, right: true, feedback: 'You choose it, and no gradient changes it.'}
      - {text: The width of a hidden layer, right: true, feedback: It is fixed before training starts.}
      - {text: The hidden activation function, right: true, feedback: It is a part of the design.}
      - {text: The biases of a hidden layer, feedback: 'Biases are learned, just as weights are.'}
      - {text: The weights of the output layer, feedback: 'Gradient descent sets these, so they are parameters.'}
      - {text: The activations of a hidden layer, feedback: These are computed afresh from each input.}
