package blocks

import (
	"slices"
	"unsafe"
)

// list starts at an offset in bytes, and has so many blocks or slices.
type list struct{ start, size uint32 } //nolint:unused // only the assembly reads start

// Level is numbered lists of nodes.
type Level struct {
	memory *[]uint64
	lists  []list
	end    int // in bytes
}

// Reset makes so many empty lists. They go in the given memory, which grows when it is full.
func (l *Level) Reset(memory *[]uint64, lists int) {
	l.memory, l.lists, l.end = memory, append(l.lists[:0], make([]list, lists)...), 0
}

// Bytes is the room that the lists take.
func (l *Level) Bytes() int { return l.end }

// Slots is the most nodes that the lists can hold.
func (l *Level) Slots(shape Shape) int { return l.end / shape.bytes }

func (l *Level) start() *uint64 { return unsafe.SliceData(*l.memory) }

func (l *Level) makeRoom(bytes int) {
	const aligned = 1 << 12 // words; the allocator puts so large a buffer on a page of its own
	if l.end+bytes > 8*cap(*l.memory) {
		*l.memory = slices.Grow((*l.memory)[:l.end/8], max(bytes/8, aligned))
	}
}

// Load makes the level one list of the given nodes, in memory of its own.
func (l *Level) Load(shape Shape, nodes []uint64) {
	if l.memory == nil {
		l.memory = new([]uint64)
	}
	l.Reset(l.memory, 1)
	blocks := (len(nodes) + blockNodes - 1) / blockNodes
	size := blocks * shape.blockBytes()
	l.makeRoom(size)
	out := unsafe.Slice((*byte)(unsafe.Pointer(l.start())), size)
	clear(out)
	for i, node := range nodes {
		slot := out[i/blockNodes*shape.blockBytes()+i%blockNodes:]
		for b := range shape.bytes {
			slot[b*vectorBytes] = byte(node >> (8 * b))
		}
	}
	l.lists[0].size, l.end = uint32(blocks), size
}
