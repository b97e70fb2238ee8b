// A person's friends, the newest first.
MATCH (:Person {id: $personId})-[friendship:KNOWS]-(friend:Person)
RETURN friend.id AS personId, friend.firstName AS firstName, friend.lastName AS lastName,
       friendship.creationDate AS friendshipCreationDate
ORDER BY friendshipCreationDate DESC, personId
