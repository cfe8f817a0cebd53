import numpy as np

def sigmoid(z):
    return 1 / (1 + np.exp(-z))

def softmax(z):
    e = np.exp(z - z.max(axis=-1, keepdims=True))
    return e / e.sum(axis=-1, keepdims=True)

def forward(weights, biases, x):
    for W, b in zip(weights[:-1], biases[:-1]):
        x = sigmoid(W @ x + b)
    return softmax(weights[-1] @ x + biases[-1])

def backward(weights, biases, x, t):
    a = [x]
    for W, b in zip(weights[:-1], biases[:-1]):
        a.append(sigmoid(W @ a[-1] + b))
    dz = softmax(weights[-1] @ a[-1] + biases[-1]) - t
    dWs, dbs = [], []
    for W, h in zip(weights[::-1], a[::-1]):
        dWs.insert(0, np.outer(dz, h))
        dbs.insert(0, dz)
        dz = W.T @ dz * h * (1 - h)
    return dWs, dbs
