format: 1
title: One unit under two activations
feedback: solution
questions:
  - id: q1
    kind: custom
    prompt: A unit has the weights $w$ and the bias $b$, and receives the input $x$.
    given:
      w: {one_of: [-0.8, -0.5, -0.3, 0.2, 0.4, 0.7], shape: [3]}
      b: {one_of: [-0.5, -0.2, 0.3, 0.6]}
      x: {one_of: [-2, -1, 1, 2, 3], shape: [3]}
    require: ['abs(z) > 0.25', 'abs(z) < 2']
    steps:
      z:
        rule: w^T x + b
        label: Its pre-activation $z$
        mistakes: {bias-omitted: 'w^T x'}
      y_sigmoid:
        rule: sigmoid(z)
        label: Its output, if the activation is the sigmoid
        mistakes:
          sign-error: {rule: sigmoid(-z), hint: 'The exponent in the sigmoid is $-z$, and not $z$.'}
      y_tanh:
        rule: tanh(z)
        label: Its output, if the activation is tanh
        mistakes:
          wrong-activation: {rule: tan(z), hint: 'This is tan, and not the hyperbolic tangent.'}
