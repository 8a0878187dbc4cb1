package remote

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/nqueens/nqueens/internal/durable"
	"github.com/nqueens/nqueens/internal/gateway/wire"
)

// outbox is a folder that keeps one token's answers until a gateway has them. Several workers
// may share it, since an answer that is delivered twice counts once.
type outbox struct{ dir string }

// parcel is some answers, and the file that holds them, if one could be written.
type parcel struct {
	file    string
	answers []wire.Answer
}

func openOutbox(dir string) (outbox, error) {
	o := outbox{dir}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return o, err
	}
	probe, err := o.put(nil)
	return o, cmp.Or(err, o.remove(probe))
}

// put returns a parcel that can be sent even if it could not be saved.
func (o outbox) put(answers []wire.Answer) (parcel, error) {
	p := parcel{filepath.Join(o.dir, rand.Text()+".json"), answers}
	text, err := json.Marshal(wire.Answers{Answers: answers})
	if err != nil {
		return p, err
	}
	return p, durable.WriteFile(p.file, text)
}

func (o outbox) remove(p parcel) error {
	if err := os.Remove(p.file); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}

// olderThan reads the parcels that have lain there for a time. It reports a file that it cannot read, and goes on.
func (o outbox) olderThan(age time.Duration) (parcels []parcel, failure error) {
	entries, failure := os.ReadDir(o.dir)
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || filepath.Ext(entry.Name()) != ".json" || age > 0 && time.Since(info.ModTime()) < age {
			continue
		}
		file := filepath.Join(o.dir, entry.Name())
		var saved wire.Answers
		text, err := os.ReadFile(file)
		if err == nil {
			err = json.Unmarshal(text, &saved)
		}
		if err == nil {
			parcels = append(parcels, parcel{file, saved.Answers})
		} else if !errors.Is(err, os.ErrNotExist) {
			failure = fmt.Errorf("%s: %w", file, err)
		}
	}
	return parcels, failure
}

func (o outbox) markFile() string { return filepath.Join(o.dir, "gateway") }

// hasReached reports whether a worker here has ever had an answer from a gateway at this address.
func (o outbox) hasReached(address string) bool {
	text, err := os.ReadFile(o.markFile())
	return err == nil && string(text) == address
}

func (o outbox) noteReached(address string) error {
	return os.WriteFile(o.markFile(), []byte(address), 0o600)
}
