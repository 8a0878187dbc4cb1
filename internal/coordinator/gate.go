package coordinator

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/nqueens/nqueens/internal/coordinator/rules"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/store"
)

// Standing is a run that has been through the gate. Only a total from here may be shown.
type Standing struct {
	// Run has no total if there is a doubt. It is also running again, unless the doubt is a conflict.
	model.Run
	Doubt    rules.Doubt
	Misfit   error
	Conflict *Conflict
	Disputes model.Disputes
	// Suspects and Tokens are the hosts whose subtotals in the run still have to be confirmed.
	Suspects, Tokens []Unconfirmed
}

// Conflict is two totals of one problem.
type Conflict struct {
	Total, OtherTotal *big.Int
	Other             model.Run
}

// Unconfirmed is a host's subtotals that must be counted again.
type Unconfirmed struct {
	Host           string
	Losses, Tasks  int64
	CPUSeconds     float64 // that those took
	NeedsOtherHost bool
}

// gate is the facts about all runs. They are read before the runs, so that a dissent which
// is being judged at this moment shows in one or the other.
type gate struct {
	company  store.Company
	dissent  []int64
	shares   []model.Share
	disputes []model.Disputes
}

func openGate(ctx context.Context, db *store.DB) (g gate, err error) {
	if g.dissent, err = db.DoneRunsWithDissent(ctx); err != nil {
		return g, err
	}
	if g.company, err = db.Company(ctx); err != nil {
		return g, err
	}
	if g.disputes, err = db.Disputed(ctx); err != nil {
		return g, err
	}
	g.shares, err = db.DoubtfulShares(ctx)
	return g, err
}

func (g gate) pass(run model.Run, twins []model.Run) Standing {
	s, standing := rules.NewSituation(run, nil, nil, g.company.Suspects, g.company.Bars), Standing{Run: run}
	shares := slices.DeleteFunc(slices.Clone(g.shares), func(share model.Share) bool { return share.RunID != run.ID })
	for _, share := range shares {
		standing.noteLack(s, share)
	}
	if i := slices.IndexFunc(g.disputes, func(d model.Disputes) bool { return d.RunID == run.ID }); i >= 0 {
		standing.Disputes = g.disputes[i]
	}
	verdict := s.Gate(slices.Contains(g.dissent, run.ID), shares, twins)
	switch standing.Doubt, standing.Misfit = verdict.Doubt, verdict.Misfit; verdict.Doubt {
	case rules.NoDoubt:
	case rules.Conflict:
		other := twins[slices.IndexFunc(twins, func(twin model.Run) bool { return rules.Claimed(twin).String() == verdict.Rival })]
		standing.Total, standing.Conflict = nil, &Conflict{run.Total, rules.Claimed(other), other}
	default:
		standing.Run = rules.Reopen(run)
	}
	if standing.Doubt != rules.NoDoubt || len(standing.Suspects) > 0 || run.Rechecking {
		standing.Progress.Projection = nil
	}
	return standing
}

func (s *Standing) noteLack(situation rules.Situation, share model.Share) {
	tasks, record := situation.Lacking(share), situation.Record(share.Host)
	if tasks <= 0 {
		return
	}
	lack := Unconfirmed{
		Host: share.Host, Losses: record.Losses, Tasks: tasks, CPUSeconds: share.CPUSeconds * float64(tasks) / float64(share.Tasks),
		NeedsOtherHost: situation.Required(share.Host) != rules.OtherKernel || share.Lone != [2]int64{},
	}
	if record.Grade == model.Sound {
		s.Tokens = append(s.Tokens, lack)
	} else {
		s.Suspects = append(s.Suspects, lack)
	}
}

// Look reads a run through the gate. It never writes.
func Look(ctx context.Context, db *store.DB, key model.RunKey) (Standing, error) {
	g, err := openGate(ctx, db)
	if err != nil {
		return Standing{}, err
	}
	run, err := db.Run(ctx, key)
	var twins []model.Run
	if run.Total != nil {
		twins, err = db.Twins(ctx, run.Spec.Problem)
	}
	if err != nil {
		return Standing{}, err
	}
	return g.pass(run, twins), nil
}

// LookAll is Look for every run, oldest first.
func LookAll(ctx context.Context, db *store.DB) ([]Standing, error) {
	g, err := openGate(ctx, db)
	if err != nil {
		return nil, err
	}
	runs, err := db.Runs(ctx)
	twins := map[string][]model.Run{}
	for _, run := range runs {
		twins[store.ProblemKey(run)] = append(twins[store.ProblemKey(run)], run)
	}
	standings := make([]Standing, len(runs))
	for i, run := range runs {
		standings[i] = g.pass(run, twins[store.ProblemKey(run)])
	}
	return standings, err
}

// unsettled reports whether the stored run lags behind what is known.
func (s Standing) unsettled() bool { return s.Doubt != rules.NoDoubt && s.Doubt != rules.Conflict }

// Confirm is Look, after settling the run if its total is in doubt.
func Confirm(ctx context.Context, db *store.DB, key model.RunKey) (Standing, error) {
	standing, err := Look(ctx, db, key)
	if err != nil || !standing.unsettled() {
		return standing, err
	}
	if _, err := Settle(ctx, db, standing.RunKey); err != nil {
		return standing, err
	}
	return Look(ctx, db, standing.RunKey)
}

// ConfirmAll settles every run whose total is in doubt. One that fails does not hold up the others.
func ConfirmAll(ctx context.Context, db *store.DB) (failure error) {
	g, err := openGate(ctx, db)
	if err != nil {
		return err
	}
	outdated, err := db.OutdatedRuns(ctx)
	if err != nil {
		return err
	}
	ids := slices.Clone(g.dissent)
	for _, run := range outdated {
		ids = append(ids, run.ID)
	}
	for _, share := range g.shares {
		ids = append(ids, share.RunID)
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		run, err := db.Run(ctx, model.RunKey{ID: id})
		if err == nil && (run.Outdated || g.pass(run, nil).unsettled()) {
			_, err = Settle(ctx, db, run.RunKey)
		}
		if !errors.Is(err, model.ErrNoRun) {
			failure = cmp.Or(failure, err)
		}
	}
	return failure
}
