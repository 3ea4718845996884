package telemetry

// fifo is a queue that moves its items only once in fifoSlack removals.
type fifo[T any] struct {
	items []T
	head  int
}

const fifoSlack = 64

func (q *fifo[T]) len() int    { return len(q.items) - q.head }
func (q *fifo[T]) all() []T    { return q.items[q.head:] }
func (q *fifo[T]) first() *T   { return &q.items[q.head] }
func (q *fifo[T]) push(item T) { q.items = append(q.items, item) }
func (q *fifo[T]) clear()      { q.items, q.head = q.items[:0], 0 }

func (q *fifo[T]) pop() {
	if q.head++; q.head == fifoSlack {
		q.items, q.head = q.items[:copy(q.items, q.items[fifoSlack:])], 0
	}
}
