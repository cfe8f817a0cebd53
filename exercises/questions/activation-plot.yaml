format: 1
title: Name an activation from its plot
feedback: solution
questions:
  - id: q1
    kind: choice
    prompt: Which activation function is plotted here?
    one_of:
      - show: {plot: sigmoid, alt: 'An S-shaped curve that rises from 0 to 1, and is 0.5 at z = 0.'}
        options:
          - {text: sigmoid, right: true, feedback: 'It rises smoothly from 0 to 1, through 0.5 at $z = 0$.'}
          - &tanh {text: tanh, feedback: 'tanh passes through the origin, and levels off at $-1$ and 1.'}
          - &relu {text: ReLU, feedback: 'ReLU is 0 on the left, and a straight line of slope 1 on the right.'}
          - &threshold {text: threshold, feedback: 'The threshold takes only two values, and jumps between them.'}
      - show: {plot: tanh, alt: An S-shaped curve that rises from -1 to 1 through the origin.}
        options:
          - &sigmoid {text: sigmoid, feedback: 'The sigmoid is smooth, and stays strictly between 0 and 1.'}
          - {text: tanh, right: true, feedback: It rises smoothly from $-1$ to 1 through the origin.}
          - *relu
          - *threshold
      - show: {plot: relu, alt: 'A line that is flat at 0 for negative z, and then rises with slope 1.'}
        options:
          - *sigmoid
          - *tanh
          - {text: ReLU, right: true, feedback: It is 0 for negative $z$ and equals $z$ otherwise.}
          - *threshold
      - show: {plot: threshold, alt: 'A line that is flat at 0 for negative z, and flat at 1 for positive z.'}
        options:
          - *sigmoid
          - *tanh
          - *relu
          - {text: threshold, right: true, feedback: It jumps from 0 to 1 at $z = 0$.}
