package export

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/nqueens/nqueens/internal/model"
	"github.com/nqueens/nqueens/internal/wording"
	"github.com/nqueens/nqueens/search"
)

const (
	// A header with every cell of the largest board blocked takes a third of this.
	maxLineBytes = 256 << 10
	// 32! has 36 digits, and no count that can be finished has more.
	maxCountDigits = 40
	maxBadLines    = 100
	// These keep a small packed file from costing hours. No run comes near them.
	mostAnswers, mostDoubts = 1000, 10_000
	maxCPUSeconds           = 1e9
	gzipMagic               = "\x1f\x8b"
)

// Read reads the named exports, and checks that they describe one plan.
// What is wrong with them goes in the ledger's Findings; the only error is that ctx ended.
func Read(ctx context.Context, names []string, open func(name string) (io.ReadCloser, error)) (*Ledger, error) {
	l := &Ledger{pages: map[int64][]entry{}, originIDs: map[Origin]uint32{}, rivalPlaces: map[string]place{}}
	for _, name := range names {
		file, err := open(name)
		if err == nil {
			err = errors.Join(l.readFile(ctx, name, file), file.Close())
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
				err = pathErr.Err
			}
			l.abandoned = true
			l.Findings.add(Finding{Fault: Unreadable, place: place{File: name}, Message: err.Error()})
		}
	}
	l.countTasks()
	return l, nil
}

func (l *Ledger) readFile(ctx context.Context, name string, file io.Reader) (err error) {
	l.files = append(l.files, fileSpan{name: name, linesBefore: l.lines})
	hash := sha256.New()
	file = io.TeeReader(file, hash)
	if strings.EqualFold(filepath.Ext(name), ".gz") {
		if file, err = gzip.NewReader(file); err != nil {
			return fmt.Errorf("its name ends in .gz, but it cannot be unpacked: %w", err)
		}
	}
	lines := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLineBytes)
	at, started, badLines := place{File: name}, false, 0
	for lines.Scan() && ctx.Err() == nil {
		at.Line++
		if l.lines++; l.lines > math.MaxUint32 {
			return errors.New("too many lines")
		}
		text := bytes.TrimSpace(lines.Bytes())
		if len(text) == 0 {
			continue
		}
		isHeader, err := l.readLine(text, at, started)
		if err != nil {
			l.Findings.add(Finding{Fault: faultOf(err), place: at, Message: fmt.Sprintf("%.400s", err)})
			// The lines around a damaged count are still good.
			if !errors.Is(err, errDamaged) {
				badLines++
			}
			if isHeader || !started || badLines == maxBadLines {
				l.abandoned = true
				return nil
			}
		}
		started = true
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		at.Line++
		l.abandoned = true
		l.Findings.add(Finding{Fault: Malformed, place: at,
			Message: fmt.Sprintf("the line is too long for an export (over %d KiB)", maxLineBytes>>10)})
	case err != nil:
		return err
	case !started:
		l.Findings.add(Finding{Fault: CutOff, place: place{File: name}, Message: "the file is empty"})
	default:
		l.Files = append(l.Files, File{name, hex.EncodeToString(hash.Sum(nil))})
	}
	return nil
}

var (
	errCutOff     = errors.New("the line is cut off")
	errDamaged    = errors.New("damaged")
	errMixedPlans = errors.New("mixed plans")
	errNoHeader   = errors.New(`not an export: the first line must be a header with "format":"` + formatName + `"`)
)

func faultOf(err error) Fault {
	switch {
	case errors.Is(err, errCutOff):
		return CutOff
	case errors.Is(err, errMixedPlans):
		return MixedPlans
	case errors.Is(err, errDamaged):
		return Damaged
	}
	return Malformed
}

// readLine takes a header on any line, so that exports can be joined with cat.
func (l *Ledger) readLine(text []byte, at place, started bool) (isHeader bool, err error) {
	var line struct {
		Format        string `json:"format"`
		FormatVersion int    `json:"format_version"`
		taskLine
	}
	err = decode(text, &line)
	switch {
	case !started && bytes.HasPrefix(text, []byte(gzipMagic)):
		return false, errors.New("it is packed with gzip: unpack it, or give it a name that ends in .gz")
	case !started && !errors.Is(err, errCutOff) && line.Format != formatName:
		return false, errNoHeader
	case err != nil:
		return false, err
	case line.Format == "":
		return false, l.readTask(line.taskLine)
	case line.Format != formatName || line.FormatVersion != formatVersion:
		return true, fmt.Errorf("unknown format %.40q version %d: this release reads %s version %d",
			line.Format, line.FormatVersion, formatName, formatVersion)
	}
	var h header
	if err := decode(text, &h); err != nil {
		return true, err
	}
	return true, l.readHeader(h, at)
}

// decode puts JSON's errors in terms of the format. Unlike encoding/json, this
// decoder refuses a repeated key, which two readers might take in different ways.
func decode[T any](text []byte, into *T) error {
	if text[0] != '{' {
		return errors.New("the line is not a JSON object")
	}
	err := json.Unmarshal(text, into)
	if err == nil {
		return nil
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutOff
	}
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		field := wrong.JSONPointer.LastToken()
		if field == "count" {
			return errors.New(`"count" must be a string of digits, since many programs round large JSON numbers`)
		}
		return fmt.Errorf("%q has a value of the wrong type, or out of range", field)
	}
	return fmt.Errorf("the line is not valid JSON: %w", err)
}

func (l *Ledger) readHeader(h header, at place) error {
	if h.Version == 0 {
		return errors.New(`the header has no "plan_version"`)
	}
	plan := l.Plan
	if plan == nil || !reflect.DeepEqual(h.Spec, l.planSpec) {
		var err error
		if plan, err = search.NewPlan(h.Spec); err != nil {
			return err
		}
	}
	switch want := newHeader(plan, model.Shard{}); {
	case l.Plan != nil && want.Fingerprint != l.Plan.Fingerprint():
		return fmt.Errorf("%w: this is %s, but %s is %s", errMixedPlans, Describe(plan), l.planPlace, Describe(l.Plan))
	case h.Fingerprint != want.Fingerprint:
		return fmt.Errorf("the header has fingerprint %.40q, but it describes %s", h.Fingerprint, Describe(plan))
	case h.Tasks != want.Tasks:
		return fmt.Errorf("the header claims %d tasks, but its plan has %d", h.Tasks, want.Tasks)
	case h.Divisor != want.Divisor || !slices.Equal(h.Parts, want.Parts):
		return errors.New(`the header's "parts" or "divisor" are not those of its plan`)
	}
	if h.Shard != "" {
		shard, err := ParseShard(h.Shard)
		if err != nil {
			return err
		}
		if l.shardCount == 0 {
			l.shardCount = shard.Count
		}
	}
	if l.Plan == nil {
		l.Plan, l.planSpec, l.planPlace = plan, h.Spec, at
	}
	return l.readDoubts(h.doubts, at)
}

// Describe names a plan for people.
func Describe(plan *search.Plan) string {
	spec, passes := plan.Spec(), ""
	if spec.DoubleCheck {
		passes = ", double-checked"
	}
	return fmt.Sprintf("%s (%s%s, %s, plan version %d, fingerprint %s)",
		spec.Problem, spec.Method, passes, wording.Quantity(plan.Tasks(), "task"), spec.Version, plan.Fingerprint())
}
