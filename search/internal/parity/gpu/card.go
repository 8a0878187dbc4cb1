package gpu

import (
	"context"
	_ "embed" // for the program
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/nqueens/nqueens/search/internal/parity/gpu/driver"
)

//go:embed kernels.ptx
var program string

// oldestMajor is the compute capability that the program is compiled for.
const oldestMajor = 7

// Streams is how many tiles a card works on at once. While the host prepares one's next step, another runs.
const Streams = 3

// A stream's arena holds its nodes and tables. A larger one gives longer launches, but a node's place must fit in 32 bits.
const leastArena, largestArena = 1 << 30, 8 << 30

// Devices lists the machine's cards. It is an error that there are none.
var Devices = sync.OnceValues(func() ([]driver.Device, error) {
	devices, err := driver.Devices()
	if err == nil && len(devices) == 0 {
		err = errors.New("the NVIDIA driver finds no card")
	}
	return devices, err
})

// Unsuited says why a device cannot run the program, and is nil if it can.
func Unsuited(d driver.Device) error {
	if d.Major < oldestMajor {
		return fmt.Errorf("it has compute capability %d.%d, and %d.0 is needed", d.Major, d.Minor, oldestMajor)
	}
	return nil
}

// Card is an open device. Any number of goroutines may use it.
type Card struct {
	name                            string
	context                         *driver.Context
	extend, finish, multiply, tally driver.Function
	arenaNodes                      uint64 // of each workspace
	sliceRoom                       uint32
	idle                            chan *workspace
	clock                           clock
	// hung ends once the driver has failed to return.
	hung     context.Context
	noteHang context.CancelFunc
}

// workspace is what one tile at a time may use.
type workspace struct {
	*Card
	stream   *driver.Stream
	desk     desk
	arena    driver.Address
	launches atomic.Uint64 // that have ended
}

var open struct {
	sync.Mutex
	cards map[int]*Card
}

// Open gives the card at an index of Devices. It stays open, with its memory, until the process ends.
func Open(index int) (*Card, error) {
	devices, err := Devices()
	if err != nil {
		return nil, err
	}
	if index < 0 || index >= len(devices) {
		return nil, fmt.Errorf("there is no card %d; the last is %d", index, len(devices)-1)
	}
	open.Lock()
	defer open.Unlock()
	if card, known := open.cards[index]; known {
		return card, nil
	}
	device := devices[index]
	card := &Card{name: fmt.Sprintf("card %d (%s)", index, device.Name), sliceRoom: sliceRoomFor(device.SharedBytes), idle: make(chan *workspace, Streams)}
	card.hung, card.noteHang = context.WithCancel(context.Background())
	if err := Unsuited(device); err != nil {
		return nil, fmt.Errorf("%s: %w", card.name, err)
	}
	if err := device.Open(program, card.prepare); err != nil {
		return nil, fmt.Errorf("%s: %w", card.name, err)
	}
	if open.cards == nil {
		open.cards = map[int]*Card{}
	}
	open.cards[index] = card
	return card, nil
}

func (c *Card) String() string { return c.name }

func (c *Card) prepare(opened *driver.Context) (err error) {
	c.context = opened
	for name, function := range map[string]*driver.Function{"extend": &c.extend, "finish": &c.finish, "multiply": &c.multiply, "tally": &c.tally} {
		if *function, err = opened.Function(name); err != nil {
			return err
		}
	}
	free, err := opened.FreeBytes()
	if err != nil {
		return err
	}
	if needed := uint64(Streams * (leastArena + deskBytes)); free < needed {
		return fmt.Errorf("%d MB of its memory is free, and %d MB is needed", free>>20, needed>>20)
	}
	// Half is left for others.
	c.arenaNodes = min(max(free/2/Streams, leastArena), largestArena) / nodeBytes
	for range Streams {
		w := &workspace{Card: c}
		if err := w.allocate(); err != nil {
			return err
		}
		c.idle <- w
	}
	return nil
}

func (w *workspace) allocate() (err error) {
	if w.stream, err = w.context.NewStream(); err != nil {
		return err
	}
	if w.desk.host, err = w.context.AllocatePinned(deskBytes); err != nil {
		return err
	}
	if w.desk.card, err = w.context.Allocate(deskBytes); err != nil {
		return err
	}
	w.arena, err = w.context.Allocate(w.arenaNodes * nodeBytes)
	return err
}
