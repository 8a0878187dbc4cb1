package dashboard

import (
	"cmp"
	"context"
	"html/template"
	"slices"

	"github.com/nqueens/nqueens/board"
	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/report"
	"github.com/nqueens/nqueens/store"
)

// overview is who is at work on the database.
type overview struct {
	report.Cluster
	Database      string
	Live, Threads int
	Rate          float64
	NoWorkers     bool // none could take a queued task
}

func readWorkersPage(ctx context.Context, db *store.DB, _ int64) (overview, error) {
	cluster, err := report.Workers(ctx, db)
	o := overview{Cluster: cluster, Database: db.String(), NoWorkers: true}
	for _, w := range cluster.Workers {
		if w.State == report.Live {
			o.Live, o.Threads, o.Rate = o.Live+1, o.Threads+w.Threads, o.Rate+w.Rate
			o.NoWorkers = o.NoWorkers && w.Local
		}
	}
	slices.SortStableFunc(o.Workers, func(a, b report.Worker) int { return cmp.Compare(a.Host, b.Host) })
	return o, err
}

type runsPage struct {
	overview
	Runs []report.Run // those under way first, then newest first
}

func readRunsPage(ctx context.Context, db *store.DB, _ int64) (p runsPage, err error) {
	if p.overview, err = readWorkersPage(ctx, db, 0); err != nil {
		return p, err
	}
	p.Runs, err = report.Runs(ctx, db)
	rank := func(r report.Run) int {
		if r.State == model.Done || r.State == model.Cancelled {
			return 1
		}
		return 0
	}
	slices.SortFunc(p.Runs, func(a, b report.Run) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(b.ID, a.ID)) })
	return p, err
}

type runPage struct {
	report.Status
	Database                         string
	Progress, Throughput, Projection chart
	Margin                           string // half the projection's interval, as a percentage
	Map                              taskMap
	Board                            template.HTML // empty unless there are fixed queens or blocked cells
}

func readRunPage(ctx context.Context, db *store.DB, id int64) (p runPage, err error) {
	if p.Status, err = readStatus(ctx, db, id); err != nil {
		return p, err
	}
	run, err := coordinator.Look(ctx, db, model.RunKey{ID: id})
	if err != nil {
		return p, err
	}
	buckets, err := db.TaskMap(ctx, run.Run)
	if err != nil {
		return p, err
	}
	history, err := db.History(ctx, id)
	if err != nil {
		return p, err
	}
	now, err := db.Now(ctx)
	if err != nil {
		return p, err
	}
	// Nothing is sampled while nothing arrives, but the charts should show that time passes.
	if p.State == model.Running && p.Stalled != "" && len(history) > 0 && now.After(history[len(history)-1].At) {
		history = untilNow(history, run.Progress, now)
	}
	p.Database, p.Map = db.String(), newTaskMap(buckets, p.TasksRunning)
	p.Progress, p.Throughput = progressChart(history, p.Tasks), throughputChart(history)
	if p.InQuestion == "" { // or it would show the total after all
		p.Projection = projectionChart(history, p.Published)
	}
	if spec := run.Spec; len(spec.Queens)+len(spec.Blocked) > 0 {
		// It is drawn from numbers alone.
		p.Board = template.HTML(board.Placement{Size: spec.N, Cells: spec.Queens}.SVG(spec.Blocked))
	}
	if estimate := run.Progress.Projection; estimate != nil && estimate.Count > 0 {
		p.Margin = formatRate(100*(estimate.High-estimate.Count)/estimate.Count) + "%"
	}
	return p, nil
}
