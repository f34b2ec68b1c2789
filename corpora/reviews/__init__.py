"""From the sets' documents to what the ready model `reviews` starts from and learns."""
