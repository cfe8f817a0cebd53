format: 1
title: A sentence as the sum or the mean of its embeddings
feedback: solution
questions:
  - id: q1
    kind: custom
    conventions: {batch: rows}
    prompt: >-
      The rows of $E$ are the embeddings of the words *not*, *very*, *good* and *bad*, in that order.
      A classifier pools the words of a sentence into one vector $x$, and scores it by $w \cdot x + b$.
      The sentence is *not very very good*.
    given:
      E: {between: [-3, 4], shape: [4, 3]}
      w: {one_of: [-2, -1, 1, 2], shape: [3]}
      b: {one_of: [-1, 1, 2]}
    steps:
      x_sum:
        rule: E[1,:] + 2 E[2,:] + E[3,:]
        label: The vector $x$, if the embeddings are summed
        mistakes:
          repeat-ignored:
            rule: E[1,:] + E[2,:] + E[3,:]
            hint: A word that occurs twice is added twice.
          vocabulary-summed:
            rule: sum(E, axis=0)
            hint: This pools the whole vocabulary. Pool the words of the sentence.
      x_mean:
        rule: x_sum / 4
        label: The vector $x$, if they are averaged
        mistakes:
          wrong-count: {rule: x_sum / 3, hint: 'Divide by the length of the sentence, repeats included.'}
      score:
        rule: w^T x_mean + b
        label: The score of the averaged vector
        mistakes: {bias-omitted: 'w^T x_mean'}
