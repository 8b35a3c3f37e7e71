// Changes a tensor or an attribute, and keeps its message well formed.
#pragma once

#include "fuzz/random.h"
#include "lampo/op/attr_visitor.h"
#include "lampo/proto/messages.h"

namespace lampo::fuzz {

/// These repeat the old elements as needed. They throw if the tensor is, or would be, large.
void Resize(TensorProto& tensor, const Shape& shape);
void Retype(TensorProto& tensor, DataType dtype);

DataType AnyElementType(Random& random);
TensorProto AnyTensor(DataType dtype, Random& random);

/// Changes its elements, shape or type. Of a large weight, only the order of the sizes changes.
void MutateTensor(TensorProto& tensor, Random& random);

/// Changes its value. `schema` may be null.
void MutateAttribute(AttributeProto& attribute, const AttrSchema* schema, Random& random);

}  // namespace lampo::fuzz
