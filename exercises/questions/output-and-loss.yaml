format: 1
title: Choose the output activation and the loss
feedback: solution
questions:
  - id: q1
    kind: choice
    one_of:
      - prompt: >-
          A network predicts tomorrow's lowest temperature in Winnipeg, in degrees Celsius. Which output
          layer and loss suit it?
        options:
          - {text: One identity unit and squared error, right: true, feedback: The target can be any real number.}
          - {text: One ReLU unit and squared error, feedback: A ReLU cannot predict a temperature below zero.}
          - {text: One sigmoid unit and binary cross-entropy, feedback: A sigmoid stays between 0 and 1.}
          - &lone {text: One softmax unit and cross-entropy, feedback: The softmax of a single logit is always 1.}
      - prompt: >-
          A network gives the probability that a message is spam. Which output layer and loss suit it?
        options:
          - text: One sigmoid unit and binary cross-entropy
            right: true
            feedback: One probability settles a choice between two classes.
          - {text: One identity unit and squared error, feedback: 'This output can be negative, or above 1.'}
          - {text: One tanh unit and binary cross-entropy, feedback: 'tanh can be negative, and then has no logarithm.'}
          - *lone
      - prompt: >-
          A sentence is in exactly one of six languages, and a network gives a distribution over them.
          Which output layer and loss suit it?
        options:
          - text: Six softmax units and cross-entropy
            right: true
            feedback: Softmax makes the six outputs positive, with a sum of 1.
          - {text: Six sigmoid units and binary cross-entropy, feedback: Separate sigmoids need not sum to 1.}
          - {text: Six ReLU units and cross-entropy, feedback: 'These need not sum to 1, and an output of 0 has no logarithm.'}
          - {text: One identity unit and squared error, feedback: Numbering the languages invents an order among them.}
