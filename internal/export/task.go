package export

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/nqueens/nqueens/internal/model"
)

func (l *Ledger) readTask(line taskLine) error {
	if line.Task == nil || line.Count == nil {
		return errors.New(`a task's line needs "task" and "count"`)
	}
	task := *line.Task
	if err := l.checkTask(task); err != nil {
		return err
	}
	if line.Part != nil && *line.Part != l.Plan.PartOf(task) {
		return fmt.Errorf("task %d belongs to part %d, not %d", task, l.Plan.PartOf(task), *line.Part)
	}
	claim, err := l.readClaim(task, *line.Count, line.Witness, line.Checksum)
	if err != nil {
		return err
	}
	if err := checkBeside(task, "confirmed_by", len(line.ConfirmedBy)); err != nil {
		return err
	}
	others, err := l.readClaims(task, "outvoted", line.Outvoted)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(others, func(lost Claim) bool { return lost.Count.Cmp(claim.Count) == 0 }) {
		return fmt.Errorf("task %d lists its own count as outvoted", task)
	}
	for _, witness := range line.ConfirmedBy {
		if err := witness.check(task); err != nil {
			return err
		}
		others = append(others, Claim{claim.Count, witness, claim.Checksum})
	}
	var flags entryFlags
	if line.SpotCheckDue {
		flags = spotCheckDue
	} else if line.RecountDue {
		flags = recountDue
	}
	l.record(task, claim, flags)
	for _, other := range others {
		l.record(task, other, beside)
	}
	return nil
}

func checkBeside(task int64, field string, answers int) error {
	if answers > mostBeside {
		return fmt.Errorf("task %d has %d answers in %q, and the limit is %d", task, answers, field, mostBeside)
	}
	return nil
}

func (l *Ledger) readClaims(task int64, field string, entries []claimEntry) (claims []Claim, err error) {
	if err := checkBeside(task, field, len(entries)); err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.Count == nil {
			return nil, fmt.Errorf(`task %d: each answer in %q needs a "count"`, task, field)
		}
		claim, err := l.readClaim(task, *entry.Count, entry.Witness, entry.Checksum)
		if err != nil {
			return nil, err
		}
		claims = append(claims, claim)
	}
	return claims, nil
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
	return claim, cmp.Or(model.CheckSubtotal(l.Plan.Spec().N, task, claim.Count), witness.check(task))
}

func (w Witness) check(task int64) error {
	if strings.ContainsRune(w.Host, 0) || strings.ContainsRune(w.Kernel, 0) || strings.ContainsRune(w.Build, 0) || strings.ContainsRune(w.Card, 0) {
		return fmt.Errorf("task %d has a NUL character in its host, kernel or build", task)
	}
	if w.CPUSeconds < 0 || w.CPUSeconds > maxCPUSeconds {
		return fmt.Errorf("task %d cannot have taken %g CPU seconds", task, w.CPUSeconds)
	}
	return nil
}
