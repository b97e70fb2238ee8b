// A message's content.
MATCH (message:Message {id: $messageId})
RETURN message.creationDate AS messageCreationDate,
       coalesce(message.content, message.imageFile) AS messageContent
