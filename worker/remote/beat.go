package remote

import (
	"context"
	"errors"
	"fmt"
	"net"
	"time"

	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/worker"
)

// How long a gateway that has never been reached gets to come up: if nothing answers there, and if a proxy does.
const firstContact, firstContactByProxy = 3 * time.Second, 5 * time.Minute

// Beat implements worker.Source.
func (s *Source) Beat(ctx context.Context, pulse worker.Pulse) error {
	s.mu.Lock()
	s.pulse = pulse
	s.mu.Unlock()
	if s.stopErrands == nil {
		return s.join(ctx)
	}
	reply, err := s.beat(ctx)
	if err == nil && reply.Drain {
		return worker.ErrDrain
	}
	return err
}

func (s *Source) beat(ctx context.Context) (reply wire.BeatReply, err error) {
	for again := true; again; {
		beat, inHand := s.nextBeat()
		began := time.Now()
		if reply, err = Call[wire.BeatReply](ctx, s.client, wire.BeatPath, beat); err == nil {
			s.stock.noteRoundTrip(time.Since(began))
		}
		again = s.ticketsAtOnce.adapt(len(beat.Holding), inHand, err)
	}
	if err == nil && reply.Name == "" {
		err = fmt.Errorf("%s answered, but not as an nqueens gateway does", s.client.route())
	}
	s.withTickets(reply.Drop, s.hand.Abandon)
	return reply, s.noteRefusal(err)
}

// nextBeat lists the jobs in hand or, if they are too many for one request, the next part of them.
func (s *Source) nextBeat() (beat wire.Beat, inHand int) {
	held := s.hand.All()
	s.mu.Lock()
	defer s.mu.Unlock()
	beat = wire.Beat{
		Caller: s.caller(), Labels: s.labels(s.self.Kernel), PID: int32(s.self.PID), Threads: s.self.Threads, PlanVersion: s.self.PlanVersion,
		HeartbeatSeconds: s.config.Heartbeat.Seconds(), TasksDone: s.pulse.TasksDone, Rate: s.pulse.Rate, Holding: []string{}, Draining: s.pulse.Draining,
	}
	if size := s.ticketsAtOnce.size(); len(held) > size {
		s.partsSent++
		beat.Parts = int64(len(held)/size + 1)
		beat.Part = s.partsSent % beat.Parts
	}
	for key, ticket := range held {
		if beat.Covers(key.Task) {
			beat.Holding = append(beat.Holding, ticket)
		}
	}
	return beat, len(held)
}

// join waits for a gateway that this machine has reached before. Any other address is more likely mistyped than away.
func (s *Source) join(ctx context.Context) error {
	address, began := s.client.address.String(), time.Now()
	var reply wire.BeatReply
	var patience time.Duration
	err := s.persist(ctx, func(ctx context.Context) (err error) {
		if s.outbox.hasReached(address) {
			reply, err = s.beat(ctx)
			return err
		}
		limited, cancel := context.WithTimeout(ctx, wire.LongestHeartbeat)
		defer cancel()
		reply, err = s.beat(limited)
		if patience = max(patience, patienceFor(err)); err != nil && codeOf(err) == "" && time.Since(began) >= patience {
			s.refuse(err)
			<-ctx.Done()
		}
		return err
	})
	if err != nil {
		return err
	}
	if err := s.outbox.noteReached(address); err != nil {
		s.config.Log.Warn("could not write to the outbox", "error", err)
	}
	s.config.Log.Info("worker started", "host", reply.Name, "gateway", address, "threads", s.self.Threads, "kernel", s.self.Kernel, "build", s.self.Build)
	s.startErrands(context.WithoutCancel(ctx))
	return nil
}

func patienceFor(err error) time.Duration {
	switch {
	case isPassing(strangeStatus(err)):
		return firstContactByProxy
	case errors.As(err, new(*net.OpError)):
		return firstContact
	}
	return 0
}
