package gpu

import (
	"sync"
	"time"
)

// clock divides a card's time evenly among the tiles that are on it, so that their times add
// up to the time for which it was busy.
type clock struct {
	lock    sync.Mutex
	tiles   int
	changed time.Time
	// each is what a tile would have been charged that was there all along.
	each time.Duration
}

// add notes that a tile has come or gone. A tile's time is the difference of its two readings.
func (c *clock) add(tiles int, now func() time.Time) time.Duration {
	c.lock.Lock()
	defer c.lock.Unlock()
	at := now()
	if c.tiles > 0 {
		c.each += at.Sub(c.changed) / time.Duration(c.tiles)
	}
	c.tiles, c.changed = c.tiles+tiles, at
	return c.each
}
