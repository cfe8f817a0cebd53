format: 1
title: An MLP beside softmax regression
feedback: solution
questions:
  - id: q1
    kind: choice
    prompt: >-
      Softmax regression and an MLP with ReLU hidden layers and a softmax output are trained on the same
      inputs. Which statements are true?
    options:
      - text: The MLP's last layer is softmax regression on learned features.
        right: true
        feedback: It applies an affine map and a softmax to the last hidden layer.
      - text: Only the MLP can have a boundary that bends between two classes.
        right: true
        feedback: Softmax regression compares affine scores, so two classes meet along a hyperplane.
      - text: The cross-entropy is convex in the weights of both models.
        feedback: With a hidden layer it is not, and where training ends depends on where it starts.
      - text: Only the MLP has outputs that form a probability distribution.
        feedback: Both end in a softmax, so both give probabilities that sum to 1.
