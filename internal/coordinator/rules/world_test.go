package rules

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/tests/must"
	"github.com/nqueens/nqueens/search"
)

// world keeps in memory what the coordinator keeps in the database, and asks the rules in the same order.
type world struct {
	runs      []*worldRun
	processes []model.Process
	bars      []model.Bar
	losses    map[lossKey]model.Grade
	suspects  []model.Suspect // the losses, summed up
	random    func() float64
}

type lossKey struct {
	host, run string
	task      int64
}

type worldRun struct {
	model.Run
	plan   *search.Plan
	tasks  []Task
	shares ShareChanges
}

func (w *world) situation(r *worldRun) Situation {
	return NewSituation(r.Run, r.plan, w.processes, w.suspects, w.bars)
}

func (r *worldRun) shareList() []model.Share { return slices.Collect(maps.Values(r.shares)) }

func (w *world) apply(r *worldRun, number int64, event Event) {
	task := &r.tasks[number]
	change := w.situation(r).Apply(*task, event)
	for sign, answers := range map[int64][]model.Answer{-1: task.Answers, +1: change.Answers} {
		if w.situation(r).Credit(r.shares, answers, sign); accepted(answers) != nil {
			r.Progress.TasksDone += sign
		}
	}
	task.Answers, r.Run = change.Answers, change.On(r.Run, number)
	if change.CloseJob {
		task.Job = nil
	}
	if change.OpenJob != nil {
		task.Job = change.OpenJob
	}
	for _, loss := range change.Losses {
		w.losses[lossKey{loss.Host, r.UID, loss.Task}] = loss.Grade
	}
	if len(change.Losses) > 0 {
		worst := map[string]model.Grade{}
		for key, grade := range w.losses {
			worst[key.host] = max(worst[key.host], grade)
		}
		w.suspects = nil
		for host, grade := range worst {
			w.suspects = append(w.suspects, model.Suspect{Host: host, Grade: grade})
		}
	}
}

func (w *world) arrive(r *worldRun, answer model.Answer) {
	r.Progress.Charge(answer)
	w.apply(r, answer.Task, Event{Arrivals: []model.Answer{answer}, Draw: w.situation(r).NewDraw(r.Redundancy, r.shareList(), w.random)})
	if r.State == model.Failed || answer.Origin != model.FromJob {
		r.Run = Revive(r.Run)
	}
}

func (w *world) revise(event Event) {
	for _, r := range w.runs {
		for number := range r.Tasks() {
			w.apply(r, number, event)
		}
		r.Run = Revive(r.Run)
	}
}

// send moves the cursor on until it has made a job.
func (w *world) send(r *worldRun) {
	s := w.situation(r)
	s.Shares = r.shareList()
	for r.State == model.Running && r.Unsent() > 0 {
		task := &r.tasks[r.NextTask]
		if r.NextTask++; task.Job == nil && s.Need(task.Answers).Sends() {
			task.Job = new(s.Job(task.Number, task.Answers, s.Need(task.Answers)))
			return
		}
	}
}

func (w *world) settle(r *worldRun) {
	r.Run = w.situation(r).Reconsider(r.shareList())
	for MayEnd(r.Run) && !slices.ContainsFunc(r.tasks, func(task Task) bool { return task.Job != nil }) {
		review := w.situation(r).NewReview()
		for _, task := range r.tasks {
			if len(task.Answers) > 0 {
				review.Add(task.Answers)
			}
		}
		for _, number := range review.Mend {
			w.apply(r, number, Event{})
		}
		if len(review.Mend) == 0 {
			var recheck []int64
			r.Run, recheck = review.Conclude(must.Get(review.Verdict(context.Background())), time.Unix(1, 0))
			for _, number := range recheck {
				w.apply(r, number, Event{Pick: model.Recheck})
			}
			return
		}
	}
}

func (w *world) hasTotal(r *worldRun) bool {
	return w.situation(r).Gate(false, r.shareList(), nil).Total != nil
}
