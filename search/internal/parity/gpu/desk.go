package gpu

import (
	"unsafe"

	"github.com/nqueens/nqueens/search/internal/parity/gpu/driver"
)

// deskBytes holds the rows and meetings of any tile, one colour's columns, and the jobs of one launch.
// By arithmetic a rolled tile takes at most 24 MB, and an ordinary one far less.
const deskBytes = 32 << 20

// desk is memory of the host's with a twin on the card. It is handed out afresh for each tile.
type desk struct {
	host []byte
	card driver.Address
	used int
}

// shared is part of a desk.
type shared[T any] struct {
	values  []T
	address driver.Address
}

// share takes so many zero values from the desk, on a cache line of their own.
func share[T any](d *desk, count int) shared[T] {
	const line = lineNodes * nodeBytes
	var zero T
	start, size := d.used, count*int(unsafe.Sizeof(zero))
	d.used += (size + line - 1) / line * line
	clear(d.host[start:d.used])
	return shared[T]{unsafe.Slice((*T)(unsafe.Pointer(&d.host[start])), count), d.card + driver.Address(start)}
}

// put copies values to the desk, and says where the card will find them.
func put[T any](d *desk, values []T) driver.Address {
	place := share[T](d, len(values))
	copy(place.values, values)
	return place.address
}

func (s shared[T]) upload(stream *driver.Stream) { stream.Upload(s.address, bytesOf(s.values...)) }

func (s shared[T]) download(stream *driver.Stream) { stream.Download(bytesOf(s.values...), s.address) }
