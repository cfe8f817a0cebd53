format: 1
title: The trainable parameters of a PyTorch model
feedback: solution
questions:
  - id: q1
    kind: custom
    prompt: |
      A model is built in PyTorch, with $d = {{d}}$, $h = {{h}}$ and $k = {{k}}$.

      ```
      model = nn.Sequential(
          nn.Linear(d, h), nn.ReLU(),
          nn.Linear(h, h, bias=False), nn.ReLU(),
          nn.Linear(h, k),
      )
      ```
    given:
      d: {one_of: [12, 16, 25, 64]}
      h: {one_of: [10, 20, 30, 50]}
      k: {between: [3, 9]}
    steps:
      parameters:
        rule: d h + h + h h + h k + k
        type: count
        label: How many trainable parameters does it have?
        mistakes:
          biases-not-counted:
            rule: d h + h h + h k
            hint: Only the weights were counted. A linear layer has biases unless they are turned off.
          biases-miscounted: d h + h h + h k + 2
          absent-bias-counted:
            rule: d h + h h + h k + 2h + k
            hint: One of the three linear layers was built without biases.
        explanation: The linear layers hold $dh + h$, $h^2$ and $hk + k$ parameters. A ReLU holds none.
