package export

import (
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/nqueens/nqueens/internal/model"
)

func (l *Ledger) readTask(line taskLine) (err error) {
	if line.Task == nil || line.Count == nil {
		return errors.New(`a task's line needs "task" and "count"`)
	}
	s := Subtotal{Task: *line.Task, Evidence: Evidence{ConfirmedBy: line.ConfirmedBy}, RecountDue: line.RecountDue}
	if err := l.checkTask(s.Task); err != nil {
		return err
	}
	if line.Part != nil && *line.Part != l.Plan.PartOf(s.Task) {
		return fmt.Errorf("task %d belongs to part %d, not %d", s.Task, l.Plan.PartOf(s.Task), *line.Part)
	}
	if s.Claim, err = l.readClaim(s.Task, *line.Count, line.Witness, line.Checksum); err != nil {
		return err
	}
	for _, witness := range line.ConfirmedBy {
		if err := witness.check(s.Task); err != nil {
			return err
		}
	}
	for _, lost := range line.Outvoted {
		if lost.Count == nil {
			return fmt.Errorf(`task %d: each of "outvoted" needs a "count"`, s.Task)
		}
		claim, err := l.readClaim(s.Task, *lost.Count, lost.Witness, lost.Checksum)
		if err != nil {
			return err
		}
		if claim.Count.Cmp(s.Count) == 0 {
			return fmt.Errorf("task %d lists its own count as outvoted", s.Task)
		}
		s.Outvoted = append(s.Outvoted, claim)
	}
	l.record(s)
	return nil
}

func (l *Ledger) checkTask(task int64) error {
	if task < 0 || task >= l.Plan.Tasks() {
		return fmt.Errorf("task %d is out of range: the plan has tasks 0 to %d", task, l.Plan.Tasks()-1)
	}
	return nil
}

func (l *Ledger) readClaim(task int64, digits string, witness Witness, checksum *string) (Claim, error) {
	if digits == "" || len(digits) > maxCountDigits || strings.TrimLeft(digits, "0123456789") != "" {
		return Claim{}, fmt.Errorf("task %d: the count must be 1 to %d digits, not %.50q", task, maxCountDigits, digits)
	}
	claim := Claim{Witness: witness}
	claim.Count, _ = new(big.Int).SetString(digits, 10)
	if checksum != nil {
		if claim.Checksum = model.Checksum(l.Plan.Fingerprint(), task, claim.Count); !strings.EqualFold(*checksum, claim.Checksum) {
			return claim, fmt.Errorf("%w: the count %s of task %d does not match its checksum", errDamaged, digits, task)
		}
	}
	return claim, witness.check(task)
}

func (w Witness) check(task int64) error {
	if strings.ContainsRune(w.Host, 0) || strings.ContainsRune(w.Kernel, 0) || strings.ContainsRune(w.Build, 0) {
		return fmt.Errorf("task %d has a NUL character in its host, kernel or build", task)
	}
	if w.CPUSeconds < 0 || w.CPUSeconds > maxCPUSeconds {
		return fmt.Errorf("task %d cannot have taken %g CPU seconds", task, w.CPUSeconds)
	}
	return nil
}
