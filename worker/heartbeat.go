package worker

import (
	"context"
	"errors"
	"time"
)

const (
	// rateBeats is how many heartbeats the reported rate looks back over.
	rateBeats = 24
	beatLimit = 15 * time.Second
)

// beat keeps the worker alive at its Source until ctx ends.
func (s *shift) beat(ctx context.Context) {
	type reading struct {
		at     time.Time
		solved int64
	}
	readings := []reading{{at: time.Now()}}
	for Sleep(ctx, s.Heartbeat) {
		now, oldest := reading{time.Now(), s.solved.Load()}, readings[0]
		readings = append(readings[max(len(readings)-rateBeats, 0):], now)

		attempt, cancel := context.WithTimeout(ctx, beatLimit)
		err := s.source.Beat(attempt, Pulse{now.solved, float64(now.solved-oldest.solved) / now.at.Sub(oldest.at).Seconds(), s.draining.Load()})
		cancel()
		if errors.Is(err, ErrDrain) {
			s.drain(err)
			err = nil
		}
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			s.Log.Warn("missed a heartbeat", "error", err)
		} else if s.Health() != nil {
			s.Log.Info("heartbeats get through again")
		}
		s.health.Store(&err)
	}
}

// Sleep reports whether it slept the whole time.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
