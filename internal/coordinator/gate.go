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
	Conflict *Conflict
	// Suspects are those that still have unconfirmed subtotals in the run.
	Suspects []Suspect
}

// Conflict is two totals of one problem.
type Conflict struct {
	Total, OtherTotal *big.Int
	Other             model.Run
}

// Suspect is a host that has lost a dispute, and its subtotals that must be counted again.
type Suspect struct {
	Host           string
	Losses, Tasks  int64
	CPUSeconds     float64 // that those took
	NeedsOtherHost bool
}

// gate is the facts about all runs. They are read before the runs, so that a dissent which
// is being judged at this moment shows in one or the other.
type gate struct {
	company store.Company
	dissent []int64
	shares  []model.Share
}

func openGate(ctx context.Context, db *store.DB) (g gate, err error) {
	if g.dissent, err = db.DoneRunsWithDissent(ctx); err != nil {
		return g, err
	}
	if g.company, err = db.Company(ctx); err != nil {
		return g, err
	}
	var hosts []string
	for _, suspect := range g.company.Suspects {
		hosts = append(hosts, suspect.Host)
	}
	for _, bar := range g.company.Bars {
		hosts = append(hosts, bar.Host)
	}
	g.shares, err = db.SharesOf(ctx, hosts...)
	return g, err
}

func (g gate) pass(run model.Run, twins []model.Run) Standing {
	s, standing := situationOf(run, g.company), Standing{Run: run}
	facts := rules.Facts{Dissent: slices.Contains(g.dissent, run.ID), Twins: twins}
	for _, share := range g.shares {
		if share.RunID != run.ID {
			continue
		}
		facts.Shares = append(facts.Shares, share)
		if tasks := s.Lacking(share); tasks > 0 {
			standing.Suspects = append(standing.Suspects, Suspect{
				Host: share.Host, Losses: s.Record(share.Host).Losses, Tasks: tasks,
				CPUSeconds: share.CPUSeconds * float64(tasks) / float64(share.Tasks), NeedsOtherHost: s.Required(share.Host) == rules.OtherHost,
			})
		}
	}
	var other *model.Run
	switch standing.Doubt, other = s.Gate(facts); standing.Doubt {
	case rules.NoDoubt:
	case rules.Conflict:
		standing.Total, standing.Conflict = nil, &Conflict{run.Total, rules.Claimed(*other), *other}
	default:
		standing.Run = rules.Reopen(run)
	}
	if standing.Doubt != rules.NoDoubt || len(standing.Suspects) > 0 || run.Rechecking {
		standing.Progress.Projection = nil
	}
	return standing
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
	ids := slices.Clone(g.dissent)
	for _, share := range g.shares {
		ids = append(ids, share.RunID)
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		run, err := db.Run(ctx, model.RunKey{ID: id})
		if err == nil && g.pass(run, nil).unsettled() {
			_, err = Settle(ctx, db, run.RunKey)
		}
		if !errors.Is(err, model.ErrNoRun) {
			failure = cmp.Or(failure, err)
		}
	}
	return failure
}
