format: 1
title: What each kind of layer does
feedback: solution
questions:
  - id: q1
    kind: choice
    prompt: An MLP has been trained to classify images. Which statements about it are true?
    options:
      - text: Training decided what each hidden unit responds to.
        right: true
        feedback: Only the outputs have targets, so the hidden features are learned.
      - text: The number of classes fixed the width of its softmax layer.
        right: true
        feedback: A softmax layer has a unit for each class.
      - text: Each input unit has a bias and an activation function.
        feedback: An input unit holds one feature, and computes nothing.
      - text: The training set supplied a target for each hidden unit.
        feedback: The data hold inputs and labels, and say nothing of the hidden units.
      - text: The number of pixels fixed the width of its hidden layers.
        feedback: The pixels fix the input layer. The hidden widths are the designer's choice.
