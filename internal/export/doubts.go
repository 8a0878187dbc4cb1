package export

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/nqueens/nqueens/internal/coordinator"
	"github.com/nqueens/nqueens/internal/model"
)

// mostDisputedAnswers keeps a header well within the longest line that is read.
const mostDisputedAnswers = 200

// exportedRun stands for the run's identifier, which an export does not have.
const exportedRun = "exported"

// doubts is the part of a header that says what is known against a host or a total.
type doubts struct {
	// InQuestion tells people, and readers that do not compare totals, that OtherTotals has one that differs.
	InQuestion  string         `json:"in_question,omitempty"`
	OtherTotals []string       `json:"other_totals,omitempty"`
	Suspects    []suspectEntry `json:"suspects,omitempty"`
	// OpenDisputes is here because a reader would take a task's line for an accepted subtotal.
	OpenDisputes []disputeEntry `json:"open_disputes,omitempty"`
}

type suspectEntry struct {
	Host *string `json:"host"`
	// MayCheckItself means that another kernel is confirmation enough.
	MayCheckItself bool `json:"may_check_itself,omitempty"`
	OnlyInThisRun  bool `json:"only_in_this_run,omitempty"`
}

// disputeEntry is a task that has answers, but no accepted one.
type disputeEntry struct {
	Task    *int64       `json:"task"`
	Answers []claimEntry `json:"answers"`
}

func doubtsOf(run coordinator.Standing, hearsay coordinator.Hearsay) doubts {
	d, claim := doubts{OtherTotals: hearsay.Rivals}, run.FormerTotal
	if run.Conflict != nil {
		claim = run.Conflict.Total
	}
	for _, rival := range hearsay.Rivals {
		if claim != nil && claim.String() != rival || slices.Contains(run.Rivals, rival) {
			d.InQuestion = "another run of the same problem counted " + rival
		}
	}
	for _, s := range hearsay.Suspects {
		d.Suspects = append(d.Suspects, suspectEntry{&s.Host, s.Grade == model.Corrected, s.OnlyIn != ""})
	}
	return d
}

// disputeBatches divides disputes among as many headers as it takes.
func disputeBatches(disputes [][]model.Answer) [][]disputeEntry {
	batches, room := [][]disputeEntry{nil}, mostDisputedAnswers
	for _, all := range disputes {
		for answers := range slices.Chunk(all, mostBeside) {
			if room -= len(answers); room < 0 {
				batches, room = append(batches, nil), mostDisputedAnswers-len(answers)
			}
			entry := disputeEntry{Task: &answers[0].Task}
			for _, answer := range answers {
				entry.Answers = append(entry.Answers, claimOf(answer).entry())
			}
			batches[len(batches)-1] = append(batches[len(batches)-1], entry)
		}
	}
	return batches
}

func (l *Ledger) readDoubts(d doubts, at place) error {
	if d.InQuestion != "" && len(d.OtherTotals) == 0 {
		d.OtherTotals = []string{model.UnknownTotal}
	}
	for _, rival := range d.OtherTotals {
		if total, ok := new(big.Int).SetString(rival, 10); rival != model.UnknownTotal && (!ok || total.String() != rival) {
			return fmt.Errorf(`"other_totals" has %.50q, which is no total`, rival)
		}
		if _, known := l.rivalPlaces[rival]; !known {
			l.Rivals, l.rivalPlaces[rival] = append(l.Rivals, rival), at
		}
	}
	for _, entry := range d.Suspects {
		if entry.Host == nil || strings.ContainsRune(*entry.Host, 0) {
			return errors.New(`each of "suspects" needs a "host"`)
		}
		l.noteSuspect(entry)
	}
	if len(l.Rivals)+len(l.Suspects) > mostDoubts {
		return fmt.Errorf(`the files have more than %d "suspects" and "other_totals"`, mostDoubts)
	}
	for _, dispute := range d.OpenDisputes {
		if err := l.readDispute(dispute); err != nil {
			// Not wrapped: unlike a damaged line, a damaged header ends the file.
			return errors.New(err.Error())
		}
	}
	return nil
}

// noteSuspect keeps the worst that any header says of a host.
func (l *Ledger) noteSuspect(entry suspectEntry) {
	i := slices.IndexFunc(l.Suspects, func(s model.Suspect) bool { return s.Host == *entry.Host })
	if i < 0 {
		i, l.Suspects = len(l.Suspects), append(l.Suspects, model.Suspect{Host: *entry.Host, Grade: model.Corrected, OnlyIn: exportedRun})
	}
	if !entry.MayCheckItself {
		l.Suspects[i].Grade = model.Stubborn
	}
	if !entry.OnlyInThisRun {
		l.Suspects[i].OnlyIn = ""
	}
}

func (l *Ledger) readDispute(entry disputeEntry) error {
	if entry.Task == nil || len(entry.Answers) == 0 {
		return errors.New(`each of "open_disputes" needs "task" and "answers"`)
	}
	if err := l.checkTask(*entry.Task); err != nil {
		return err
	}
	claims, err := l.readClaims(*entry.Task, "open_disputes", entry.Answers)
	for _, claim := range claims {
		l.record(*entry.Task, claim, beside|contradicted)
	}
	return err
}
