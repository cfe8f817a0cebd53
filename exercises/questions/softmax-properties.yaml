format: 1
title: What softmax does to its logits
feedback: solution
questions:
  - id: q1
    kind: choice
    prompt: Let $y = \text{softmax}(z)$, with three or more classes. Which of these always hold?
    options:
      - text: Adding 5 to every logit leaves $y$ as it was.
        right: true
        feedback: The factor $e^5$ cancels, which is why code may subtract the largest logit first.
      - text: The largest logit gets the largest probability.
        right: true
        feedback: The exponential is increasing, and all entries share a denominator.
      - text: Doubling every logit leaves $y$ as it was.
        feedback: Doubling widens the gaps between the logits, so the distribution gets sharper.
      - text: Changing $z_1$ alone leaves $y_2$ as it was.
        feedback: Every logit is in the denominator, so softmax does not act entry by entry.
      - text: A negative logit gets a probability of zero.
        feedback: An exponential is positive whatever its exponent.
