package remote

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/worker"
	"github.com/nqueens/nqueens/worker/internal/hand"
)

// adoptAfter is how long another worker's answers lie in a shared outbox before this one sends them.
const adoptAfter = time.Minute

// Report returns once the answers are in the outbox. They are sent from there.
func (s *Source) Report(_ context.Context, results []worker.Result) error {
	var answers []wire.Answer
	for _, r := range results {
		if ticket, ok := s.hand.Find(hand.KeyOf(r.Assignment)); ok {
			labels := s.labels(r.Answer.Kernel)
			labels.Card = r.Answer.Card
			answers = append(answers, wire.Answer{
				Labels: labels, Ticket: ticket,
				Count: r.Answer.Subtotal.String(), Checksum: r.Answer.Checksum, CPUSeconds: r.Answer.CPU.Seconds(),
			})
		}
	}
	p, err := s.outbox.put(answers)
	if err != nil {
		s.config.Log.Warn("could not save subtotals on disk; they are lost if this worker stops before it has sent them", "error", err)
	}
	s.post(p)
	return nil
}

func (s *Source) post(parcels ...parcel) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range parcels {
		if !slices.ContainsFunc(s.unsent, func(known parcel) bool { return known.file == p.file }) {
			s.unsent = append(s.unsent, p)
		}
	}
	select {
	case s.posted <- struct{}{}:
	default:
	}
}

func (s *Source) adopt(age time.Duration) {
	parcels, err := s.outbox.olderThan(age)
	if err != nil {
		s.config.Log.Warn("could not read some saved subtotals; their tasks are counted again", "error", err)
	}
	s.post(parcels...)
}

// deliver sends the outbox's answers until ctx ends.
func (s *Source) deliver(ctx context.Context) {
	adopting := time.NewTicker(adoptAfter)
	defer adopting.Stop()
	for s.adopt(0); ; {
		select {
		case <-ctx.Done():
			return
		case <-adopting.C:
			s.adopt(adoptAfter)
		case <-s.posted:
			_ = s.persist(ctx, s.flush) // a final refusal has ended the work already
		}
	}
}

// flush sends what is waiting, several parcels to a request if it has fallen behind.
func (s *Source) flush(ctx context.Context) error {
	for {
		answers, waiting := s.oldestUnsent(s.answersAtOnce.size())
		if waiting == 0 {
			s.strikeOff(0) // a parcel may be empty
			return nil
		}
		began := time.Now()
		err := s.send(ctx, answers)
		if s.answersAtOnce.adapt(len(answers), waiting, err) {
			continue
		} else if err != nil {
			return err
		}
		s.stock.noteRoundTrip(time.Since(began))
		s.strikeOff(len(answers))
	}
}

func (s *Source) oldestUnsent(most int) (answers []wire.Answer, waiting int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range s.unsent {
		answers, waiting = append(answers, p.answers[:min(len(p.answers), most-len(answers))]...), waiting+len(p.answers)
	}
	return answers, waiting
}

// strikeOff forgets the oldest answers, and removes each file that has no others.
func (s *Source) strikeOff(sent int) {
	var done []parcel
	s.mu.Lock()
	for len(s.unsent) > 0 && len(s.unsent[0].answers) <= sent {
		sent -= len(s.unsent[0].answers)
		done, s.unsent = append(done, s.unsent[0]), s.unsent[1:]
	}
	if sent > 0 {
		s.unsent[0].answers = s.unsent[0].answers[sent:]
	}
	s.mu.Unlock()
	for _, p := range done {
		if err := s.outbox.remove(p); err != nil {
			s.config.Log.Warn("could not remove subtotals that were sent", "error", err)
		}
	}
}

func (s *Source) send(ctx context.Context, answers []wire.Answer) error {
	reply, err := Call[wire.AnswersReply](ctx, s.client, wire.AnswersPath, wire.Answers{Answers: answers})
	if err != nil {
		return err
	}
	if len(reply.Results) != len(answers) {
		return errors.New("the reply to some subtotals does not say what became of them")
	}
	tickets := make([]string, len(answers))
	for i, result := range reply.Results {
		if tickets[i] = answers[i].Ticket; !result.Stored {
			s.config.Log.Warn("the gateway did not take a subtotal", "reason", result.Reason)
		}
	}
	s.withTickets(tickets, s.hand.Release)
	return nil
}
