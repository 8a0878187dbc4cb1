package gateway

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/search"
)

// failurePause keeps a lone worker that fails on a task from trying it in a tight loop.
const failurePause = time.Second

func checkLabels(labels wire.Labels) error {
	for _, label := range []string{labels.Machine, labels.Kernel, labels.Build, labels.Card, labels.Boot} {
		if utf8.RuneCountInString(label) > wire.MostLabelRunes || strings.ContainsFunc(label, unicode.IsControl) {
			return refuse(wire.BadRequest, `"machine", "kernel", "build", "card" and "boot" must each be one line of at most %d characters`, wire.MostLabelRunes)
		}
	}
	return nil
}

// hostOf is the host that a worker's answers are stored under. All of a distrusted token's get its name, and so are withdrawn.
func (g *Gateway) hostOf(ctx context.Context, who guest, labels wire.Labels) (host string, err error) {
	switch {
	case !who.Own || who.Distrusted:
		return who.Name, nil
	case labels.Boot == "":
		return model.OwnHost(who.Name, labels.Machine), nil
	}
	boot := who.ID + ":" + labels.Boot
	if host, cached := g.boots.Get(boot); cached {
		return host, nil
	}
	err = who.query(ctx, func(ctx context.Context) (err error) {
		if host, err = g.db.HostOfBoot(ctx, boot, model.OwnHost(who.Name, labels.Machine)); err == nil {
			g.boots.Add(boot, host)
		}
		return err
	})
	return host, err
}

func (who guest) describe(beat wire.Beat) (p model.Process, err error) {
	const mostVersion, mostRate = 1000, 1e9
	switch {
	case beat.Threads < 1 || beat.Threads > wire.MostThreads:
		return p, refuse(wire.BadRequest, `"threads" must be from 1 to %d`, wire.MostThreads)
	case beat.PlanVersion < 1 || beat.PlanVersion > mostVersion:
		return p, refuse(wire.BadRequest, `"plan_version" must be the newest that the worker knows, such as %d`, search.PlanVersion)
	case beat.HeartbeatSeconds <= 0 || beat.HeartbeatSeconds > wire.LongestHeartbeat.Seconds():
		return p, refuse(wire.BadRequest, `"heartbeat_seconds" must be more than 0, and at most %g`, wire.LongestHeartbeat.Seconds())
	case beat.Parts < 0 || beat.Part < 0 || beat.Part >= max(beat.Parts, 1):
		return p, refuse(wire.BadRequest, `"part" must be from 0 to one less than "parts"`)
	}
	p = model.Process{
		Role: model.RoleWorker, Token: who.ID, Machine: beat.Machine, PID: int(beat.PID), Build: beat.Build,
		// It gets no job that this gateway cannot draw, whatever it knows.
		PlanVersion: min(beat.PlanVersion, search.PlanVersion), Kernel: search.Kernel(beat.Kernel), Threads: beat.Threads,
		TasksDone: max(beat.TasksDone, 0), Rate: min(max(beat.Rate, 0), mostRate), Draining: beat.Draining,
	}
	if p.ID, err = who.process(beat.Caller); err != nil {
		return p, err
	}
	return p, checkLabels(beat.Labels)
}

func (g *Gateway) beat(ctx context.Context, who guest, beat wire.Beat) (wire.BeatReply, error) {
	p, err := who.describe(beat)
	if err == nil {
		p.Host, err = g.hostOf(ctx, who, beat.Labels)
	}
	reply := wire.BeatReply{Name: p.Host, Drop: []string{}}
	if err != nil {
		return reply, err
	}
	// A snapshot from before a ticket was issued might lack its run.
	asOf := time.Now().Add(-snapshotAge)
	runs, err := g.openRuns.since(ctx, asOf)
	if err != nil {
		return reply, err
	}
	held := map[taskRound]bool{}
	for _, text := range beat.Holding {
		t, err := openTicket(who.seal, text)
		open := slices.ContainsFunc(runs, func(run model.Run) bool { return run.UID == t.run })
		if held[taskRound{t.Task, t.Round}] = true; err != nil || !open && t.age() > time.Since(asOf) {
			reply.Drop = append(reply.Drop, text)
		}
	}
	err = who.query(ctx, func(ctx context.Context) (err error) {
		var listed bool
		interval := time.Duration(beat.HeartbeatSeconds * float64(time.Second))
		if listed, reply.Drain, err = g.db.RenewBorrowed(ctx, p, interval, activeTime*g.Heartbeat); err != nil {
			return err
		} else if !listed {
			return g.enlist(ctx, p, interval)
		}
		return coordinator.HandBackStrays(ctx, g.db, p, replyTime*g.Heartbeat, func(job model.Job) bool {
			return beat.Covers(job.Task) && !held[taskRound{job.Task, job.Round}]
		})
	})
	return reply, err
}

// taskRound leaves out the run. At worst a stray then waits for its namesake in another run.
type taskRound struct{ task, round int64 }

func (g *Gateway) enlist(ctx context.Context, p model.Process, interval time.Duration) error {
	if listed, err := g.db.CountBorrowed(ctx, p.Token, mostWorkers); err != nil {
		return err
	} else if listed >= mostWorkers {
		return refuse(wire.OverLimit, "a token may have %d workers", mostWorkers)
	}
	g.Log.Debug("a worker joined", "host", p.Host, "machine", p.Machine, "threads", p.Threads)
	return g.db.Heartbeat(ctx, p, interval)
}

// handBack never counts a failure against the job, or a token could fail any run.
func (g *Gateway) handBack(ctx context.Context, who guest, request wire.HandBack) (reply struct{}, err error) {
	process, err := who.process(request.Caller)
	if err != nil {
		return reply, err
	}
	t, err := openTicket(who.seal, request.Ticket)
	if err != nil {
		return reply, refuse(wire.BadRequest, "%v", err)
	}
	run, err := g.runOf(ctx, who, t)
	if err != nil {
		return reply, ignoreDeleted(err)
	}
	return reply, who.query(ctx, func(ctx context.Context) error {
		job := model.Job{RunID: run.ID, Task: t.Task, Round: t.Round}
		if request.Error == "" {
			return g.db.HandBack(ctx, job, process)
		}
		g.Log.Warn("a token's solver failed on a task", "host", who.Name, "run", run.ID, "task", t.Task, "error", string(clip(request.Error)))
		return g.db.Postpone(ctx, job, process, failurePause)
	})
}

func clip(text string) []rune {
	runes := []rune(text)
	return runes[:min(len(runes), wire.MostLabelRunes)]
}

func (g *Gateway) leave(ctx context.Context, who guest, caller wire.Caller) (reply struct{}, err error) {
	process, err := who.process(caller)
	if err != nil {
		return reply, err
	}
	g.sightings.Remove(process)
	return reply, who.query(ctx, func(ctx context.Context) error { return g.db.Leave(ctx, process) })
}
