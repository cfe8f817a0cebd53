format: 1
title: Find the bug in a backward pass
feedback: solution
questions:
  - id: q1
    kind: choice
    one_of:
      - prompt: |
          The forward pass is `h = sigmoid(W1 @ x)` and `y = W2 @ h`, with the loss
          $\frac{1}{2} \lVert y - t \rVert^2$. Which gradient does this backward pass get wrong?

          ```
          dy = y - t
          dW2 = np.outer(dy, h)
          dh = W2.T @ dy
          dz = dh * sigmoid(h) * (1 - sigmoid(h))
          ```
        options:
          - &dy {text: '`dy`', feedback: 'The half cancels the 2 of the square, and leaves $y - t$.'}
          - &dW2 {text: '`dW2`', feedback: 'Entry $(j, k)$ is `dy[j] * h[k]`, as this line has it.'}
          - &dh {text: '`dh`', feedback: The transpose takes a gradient from the outputs back to `h`.}
          - {text: '`dz`', right: true, feedback: '`h` is a sigmoid already, so the slope is `h * (1 - h)`.'}
      - prompt: |
          The forward pass is `h = relu(W1 @ x)` and `y = W2 @ h`, with the loss
          $\frac{1}{2} \lVert y - t \rVert^2$. Which gradient does this backward pass get wrong?

          ```
          dy = y - t
          dW2 = np.outer(dy, h)
          dh = W2.T @ dy
          dz = dh * (h >= 0)
          ```
        options:
          - *dy
          - *dW2
          - *dh
          - {text: '`dz`', right: true, feedback: '`h` is never negative, so this mask is all ones. It needs `h > 0`.'}
      - prompt: |
          The forward pass is `h = tanh(W1 @ x)` and `y = W2 @ h`, with the loss
          $\frac{1}{2} \lVert y - t \rVert^2$. Which gradient does this backward pass get wrong?

          ```
          dy = y - t
          dW2 = np.outer(h, dy)
          dh = W2.T @ dy
          dz = dh * (1 - h**2)
          ```
        options:
          - *dy
          - {text: '`dW2`', right: true, feedback: 'This is the transpose. The rows of `W2` belong to the outputs.'}
          - *dh
          - {text: '`dz`', feedback: The slope of tanh is 1 less the square of its output.}
