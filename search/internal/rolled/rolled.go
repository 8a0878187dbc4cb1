package rolled

const MaxN = 32
