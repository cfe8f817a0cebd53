format: 1
title: One step on a softmax layer, and the new probabilities
feedback: solution
questions:
  - id: q1
    kind: custom
    conventions: {weight_layout: out_by_in}
    prompt: >-
      A layer with no bias computes $y = \text{softmax}(W x)$. Its loss is the cross-entropy against $t$,
      with natural logarithms. Take one step of gradient descent, with the learning rate $\eta$.
    given:
      W: {one_of: [-1, -0.5, 0, 0.5, 1], shape: [3, 2]}
      x: {one_of: [[1, 2], [2, -1], [-1, 2], [1, -1]]}
      t: {one_of: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}
      eta: {one_of: [0.2, 0.5]}
    require: dot(t, y) < 0.6
    steps:
      y:
        rule: softmax(W @ x)
        label: The probabilities $y$
        mistakes: {softmax-not-normalised: exp(W @ x)}
      dW:
        rule: outer(y - t, x)
        label: The gradient $\partial L / \partial W$
        mistakes: {sign-error: 'outer(t - y, x)'}
        explanation: The gradient at the logits is $y - t$, and each weight multiplies one input.
      W_new:
        rule: W - eta dW
        label: The weights after the step
        mistakes:
          sign-error: {rule: W + eta dW, hint: 'The step was added, which raises the loss.'}
          learning-rate-omitted: W - dW
      y_new:
        rule: softmax(W_new @ x)
        label: The probabilities for the same $x$ after the step
        explanation: The true class is now more probable.
