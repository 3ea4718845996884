package w65816

const watchedSpan = 4
