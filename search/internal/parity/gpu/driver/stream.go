package driver

import (
	"cmp"
	"unsafe"
)

// Stream is a queue of work for a card. After an error it queues no more, until Wait has reported it.
// All the host's memory that it is given must be pinned.
type Stream struct {
	stream handle
	// argument is where the driver looks for a launch's argument. It has read it when Launch returns.
	argument []byte
	pointer  *uintptr
	err      error
}

// NewStream makes a stream that does not wait for any other.
func (c *Context) NewStream() (*Stream, error) {
	const nonBlocking, argumentBytes = 1, 256
	pinned, err := c.AllocatePinned(argumentBytes + 8)
	if err != nil {
		return nil, err
	}
	s := &Stream{argument: pinned[:argumentBytes], pointer: (*uintptr)(unsafe.Pointer(&pinned[argumentBytes]))}
	*s.pointer = uintptr(unsafe.Pointer(&pinned[0]))
	return s, cu.streamCreate(&s.stream, nonBlocking).during("making a stream")
}

// Upload copies to the card.
func (s *Stream) Upload(to Address, from []byte) {
	if s.err == nil {
		s.err = cu.memcpyHtoDAsync(to, &from[0], uint64(len(from)), s.stream).during("copying to the card")
	}
}

// Download copies from the card.
func (s *Stream) Download(to []byte, from Address) {
	if s.err == nil {
		s.err = cu.memcpyDtoHAsync(&to[0], from, uint64(len(to)), s.stream).during("copying from the card")
	}
}

// Clear zeroes so many 32-bit words.
func (s *Stream) Clear(at Address, words uint64) {
	if s.err == nil {
		s.err = cu.memsetD32Async(at, 0, words, s.stream).during("clearing the card's memory")
	}
}

// Grid is the shape of a launch. Each block gets SharedBytes beyond what its function declares.
type Grid struct{ Across, Down, ThreadsInBlock, SharedBytes uint32 }

// Launch runs a function that takes one argument.
func (s *Stream) Launch(f Function, g Grid, argument []byte) {
	if s.err == nil {
		copy(s.argument, argument)
		s.err = cu.launchKernel(handle(f), g.Across, g.Down, 1, g.ThreadsInBlock, 1, 1, g.SharedBytes, s.stream, s.pointer, nil).during("launching the kernel")
	}
}

// Wait returns when all that was queued is done, with the first error since the last Wait.
func (s *Stream) Wait() error {
	err := cmp.Or(s.err, cu.streamSynchronize(s.stream).during("running the kernel"))
	s.err = nil
	return err
}
