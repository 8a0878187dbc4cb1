package gateway

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/errgroup"

	"github.com/nqueens/nqueens/internal/gateway/wire"
	"github.com/nqueens/nqueens/internal/logging"
	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/queue"
	"github.com/nqueens/nqueens/search"
	"github.com/nqueens/nqueens/store"
	"github.com/nqueens/nqueens/worker"
)

// Connections is how many a gateway needs to Postgres, for any number of workers.
const Connections = 10

const (
	queryLimit      = 15 * time.Second
	cachedRuns      = 256
	cachedSightings = 1 << 14

	// These are in heartbeats.
	takeWait   = 2                    // how long a request for a job waits for one
	replyTime  = 4                    // how long a reply may be on its way
	activeTime = takeWait + replyTime // how long a worker counts as active after a sign of it
	leastLoan  = 12                   // the least time that a worker has for a job
)

// Config holds a gateway's settings. Each may be left zero.
type Config struct {
	// Heartbeat is the interval that workers are expected to use. It scales the gateway's waits.
	Heartbeat time.Duration
	Log       *slog.Logger
	Observer  Observer
	// Certificate gives the one that is served now, for status to show.
	Certificate func() model.Certificate
}

// Observer hears, from any goroutine, what a gateway does.
type Observer interface {
	// Replied has an empty code for a request that was served.
	Replied(route string, code wire.Code)
	Lent()
	Stored(answers int)
}

type nobody struct{}

func (nobody) Replied(string, wire.Code) {}
func (nobody) Lent()                     {}
func (nobody) Stored(int)                {}

// Gateway is one gateway process.
type Gateway struct {
	Config
	db    *store.DB
	queue *queue.Queue
	line  *line

	recorder recorder
	// sightings spare the database a write for each request for a job. They are by process ID.
	sightings *lru.Cache[string, sighting]

	// boots has the hosts of one's own machines.
	boots *lru.Cache[string, string]

	processes snapshot[[]model.Process]
	guests    snapshot[guests]
	usages    map[string]*usage // by token ID; only readGuests touches it
	openRuns  snapshot[[]model.Run]
	redis     snapshot[struct{}]
	// Only the parts of a run that never change are read from here.
	runs *lru.Cache[string, model.Run]
}

// New makes a gateway. It gives out jobs while Run runs.
func New(db *store.DB, q *queue.Queue, config Config) (*Gateway, error) {
	config.Heartbeat = min(cmp.Or(config.Heartbeat, worker.DefaultHeartbeat), wire.LongestHeartbeat)
	config.Log = logging.Throttled(config.Log)
	config.Observer = cmp.Or[Observer](config.Observer, nobody{})
	runs, err := lru.New[string, model.Run](cachedRuns)
	sightings, sightingsErr := lru.New[string, sighting](cachedSightings)
	boots, bootsErr := lru.New[string, string](cachedSightings)
	g := &Gateway{Config: config, db: db, queue: q, line: newLine(), usages: map[string]*usage{}, runs: runs, sightings: sightings, boots: boots}
	g.recorder.db, g.recorder.filling = db, map[string]*commit{}
	g.guests.read, g.openRuns.read, g.processes.read = g.readGuests, db.OpenRuns, db.Processes
	g.redis.read = func(ctx context.Context) (struct{}, error) { return struct{}{}, q.Ping(ctx) }
	return g, errors.Join(err, sightingsErr, bootsErr)
}

// Run draws jobs from the queue, as workers ask for them, until ctx ends.
func (g *Gateway) Run(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	for version := 1; version <= search.PlanVersion; version++ {
		group.Go(func() error { return g.draw(ctx, version) })
	}
	if g.Certificate != nil {
		group.Go(func() error { return g.noteCertificate(ctx) })
	}
	return group.Wait()
}

// noteCertificate keeps the database told of the certificate until ctx ends.
func (g *Gateway) noteCertificate(ctx context.Context) error {
	for id := rand.Text(); ctx.Err() == nil; worker.Sleep(ctx, g.Heartbeat) {
		limited, cancel := context.WithTimeout(ctx, queryLimit)
		if err := g.db.NoteCertificate(limited, id, g.Certificate(), g.Heartbeat); err != nil && ctx.Err() == nil {
			g.Log.Warn("trouble with the database", "error", err)
		}
		cancel()
	}
	return nil
}

// Health is nil while both servers answer. Anyone may ask, so it names no address.
func (g *Gateway) Health(ctx context.Context) error {
	if _, err := g.guests.recent(ctx); err != nil {
		g.Log.Warn("trouble with the database", "error", err)
		return errors.New("the gateway cannot use its database")
	}
	if _, err := g.redis.recent(ctx); err != nil {
		g.Log.Warn("trouble with Redis", "error", err)
		return errors.New("the gateway cannot use Redis")
	}
	return nil
}

// Waiting is the number of requests that wait for a job.
func (g *Gateway) Waiting() int { return g.line.length() }

func (g *Gateway) runOf(ctx context.Context, who guest, t ticket) (model.Run, error) {
	run, cached := g.runs.Get(t.run)
	if cached {
		return run, nil
	}
	err := who.query(ctx, func(ctx context.Context) (err error) {
		if run, err = g.db.RunByUID(ctx, t.run); err == nil {
			g.runs.Add(t.run, run)
		}
		return err
	})
	return run, err
}
