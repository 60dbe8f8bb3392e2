"""What every kind of record shares: field rules, batches, revisions and the API's common parts."""
