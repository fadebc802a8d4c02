"""Training the Historical LSTM on labelled clips."""
