package spec

import (
	"errors"
	"slices"
)

// OneLink is Link for a link that carries another program's traffic: it refuses
// a list of profiles and what only a match has, and checks the profile.
func (r *Resolver) OneLink(given Settings) (Job, error) {
	var names []string
	for _, list := range given.All("profile") {
		listed, err := ProfileNames(list, r.Folder)
		if err != nil {
			return Job{}, blame(Setting{"profile", list}, err)
		}
		names = append(names, listed...)
	}
	switch names = slices.Compact(names); {
	case len(names) > 1:
		return Job{}, blame(Setting{Name: "profile"}, errors.New("name one profile, and start a link of its own for each other one"))
	case len(names) == 1:
		given = given.With("profile", names[0])
	}
	job, err := r.Link(given)
	switch {
	case err != nil:
		return job, err
	case len(job.Spec.LinkPhases) > 0:
		return job, blame(Setting{Name: "phase"}, errors.New("every client has the same phases: leave out link="))
	}
	return job, blame(Setting{}, job.Spec.Profile.Validate())
}
