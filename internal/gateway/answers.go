package gateway

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

const runDeleted = "its run has been deleted"

// delivery is some of a request's answers, all for one run.
type delivery struct {
	run     model.Run
	answers []model.Answer
	results []*wire.Result
}

// answers refuses a bad answer by itself, so that it cannot hold up the good ones that came with it.
func (g *Gateway) answers(ctx context.Context, who guest, request wire.Answers) (wire.AnswersReply, error) {
	if len(request.Answers) > wire.MostAnswers {
		return wire.AnswersReply{}, refuse(wire.TooLarge, "a request may have %d answers", wire.MostAnswers)
	}
	results := make([]wire.Result, len(request.Answers))
	byRun := map[string]*delivery{}
	for i, given := range request.Answers {
		t, err := openTicket(who.seal, given.Ticket)
		if err != nil {
			results[i].Reason = err.Error()
			continue
		}
		run, err := g.runOf(ctx, who, t)
		if results[i].Reason = runDeleted; ignoreDeleted(err) != nil {
			return wire.AnswersReply{}, err
		} else if err != nil {
			continue
		}
		answer, err := who.readAnswer(run, t, given)
		if err != nil {
			results[i].Reason = err.Error()
			continue
		}
		if answer.Host, err = g.hostOf(ctx, who, given.Labels); err != nil {
			return wire.AnswersReply{}, err
		}
		d := cmp.Or(byRun[run.UID], &delivery{run: run})
		byRun[run.UID], d.answers, d.results = d, append(d.answers, answer), append(d.results, &results[i])
	}
	for _, d := range byRun {
		if err := g.record(d); ignoreDeleted(err) != nil {
			return wire.AnswersReply{}, err
		}
	}
	return wire.AnswersReply{Results: results}, nil
}

func (g *Gateway) record(d *delivery) error {
	if err := g.recorder.record(d.run, d.answers); err != nil {
		return err
	}
	for _, result := range d.results {
		*result = wire.Result{Stored: true}
	}
	g.Observer.Stored(len(d.answers))
	return nil
}

func ignoreDeleted(err error) error {
	if errors.Is(err, model.ErrNoRun) {
		return nil
	}
	return err
}

func (who guest) readAnswer(run model.Run, t ticket, given wire.Answer) (model.Answer, error) {
	if given.Count == "" || len(given.Count) > wire.MostSubtotalDigits || strings.Trim(given.Count, "0123456789") != "" {
		return model.Answer{}, fmt.Errorf(`"count" must be a string of 1 to %d decimal digits`, wire.MostSubtotalDigits)
	}
	subtotal, _ := new(big.Int).SetString(given.Count, 10)
	checksum := model.Checksum(run.Fingerprint, t.Task, subtotal)
	if given.Checksum != "" && !strings.EqualFold(given.Checksum, checksum) {
		return model.Answer{}, errors.New("the count does not match its checksum")
	}
	answer := model.Answer{
		Task: t.Task, Round: t.Round, Origin: model.FromJob, Subtotal: subtotal, Checksum: checksum, CPU: rules.CreditedCPU(given.CPUSeconds, t.age()),
		Wall: max(t.age(), 0), Kernel: search.Kernel(given.Kernel), Build: given.Build, Card: model.CardOf(search.Kernel(given.Kernel), given.Card),
	}
	if !who.Own {
		answer.Kernel, answer.Build = model.GatewayKernel, model.Labels{Build: given.Build, Kernel: answer.Kernel, Machine: given.Machine}.String()
	}
	// Checked here, since an answer that the database refused would spoil the commit that it shares.
	return answer, cmp.Or(checkLabels(given.Labels), run.Check(answer))
}
